// What a custom operation sees of ggml. The layout is that of the exact node-llama-cpp version in package.json.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct Tensor {
  int type;
  void *buffer;
  int64_t shape[4];
  size_t strides[4];
  int32_t operation, parameters[16], flags;
  const struct Tensor *sources[10], *viewed;
  size_t view_offset;
  char *data;
} Tensor;

// Every thread calls it, and does its share of `out`.
#define OPERATION(name) void name(Tensor *out, int thread, int threads, __attribute__((unused)) void *user)
#define FOR_SHARE(i, count) for (int64_t i = (count) * thread / threads; i < (count) * (thread + 1) / threads; i++)

static inline void *row_of(const Tensor *tensor, int64_t row) { return tensor->data + row * tensor->strides[1]; }
static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
