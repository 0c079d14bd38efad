// Attention for all the sequences of a pass in one operation, each on its own cache.
#include <math.h>
#include "tensor.h"
#include "vector.h"

enum { HEAD = 64, WIDE = 4, STRIP = WIDE * LANES };

// As `kernel-arithmetic.ts` writes it.
typedef struct {
  // [layers][inner][capacity] and [layers][capacity][inner].
  Half *keys, *values;
  int64_t capacity, first_row, rows, first_cell, cells;
  // Where its scores' biases begin among all, and how far apart those of two rows and two heads are.
  int64_t mask, mask_row, mask_head;
} Span;

// The operation's own number is the layer.
static int64_t layer_start(const Span *span, void *user, int64_t inner) { return (intptr_t)user * span->capacity * inner; }

// Sources: the spans, and rows that end with a key and a value. `out` is as wide as either, and is not written.
OPERATION(store) {
  const Tensor *spans = out->sources[0], *projected = out->sources[1];
  const int64_t inner = out->shape[0], heads = inner / HEAD;
  for (int64_t index = 0; index < spans->shape[1]; index++) {
    const Span *span = row_of(spans, index);
    FOR_SHARE(head, heads) {
      Half *keys = span->keys + layer_start(span, user, inner) + head * HEAD * span->capacity;
      Half *values = span->values + layer_start(span, user, inner) + head * HEAD;
      for (int64_t row = 0, cell = span->first_cell; row < span->rows; row++, cell++) {
        const float *value = (float *)row_of(projected, span->first_row + row + 1) - inner + head * HEAD;
        Half key[HEAD];
        UNROLLED for (int i = 0; i < HEAD; i += LANES) {
          narrow(values + cell * inner + i, *(const Floats *)(value + i));
          narrow(key + i, *(const Floats *)(value - inner + i));
        }
        for (int i = 0; i < HEAD; i++) keys[i * span->capacity + cell] = key[i];
      }
    }
  }
}

// For each row, sums a strip of `count` lines, weighted by the row's numbers.
INLINE void weigh(const int rows, const float *x, int64_t x_row, int64_t count, const Half *lines, int64_t line,
                  float *y, int64_t y_row) {
  Floats sums[ATTENTION_ROWS][WIDE] = {0};
  for (int64_t at = 0; at < count; at++) {
    UNROLLED for (int i = 0; i < WIDE; i++) {
      Floats values = widen(lines + at * line + i * LANES);
      UNROLLED for (int row = 0; row < rows; row++) sums[row][i] = multiply_add(all(x[row * x_row + at]), values, sums[row][i]);
    }
  }
  UNROLLED for (int row = 0; row < rows; row++) {
    UNROLLED for (int i = 0; i < WIDE; i++) ((Floats *)(y + row * y_row))[i] = sums[row][i];
  }
}

static void softmax(Floats *scores, const Floats *mask, int64_t cells) {
  int64_t count = (cells + LANES - 1) / LANES;
  Floats peaks = all(-INFINITY), sums = all(0);
  for (int64_t i = 0; i < count; i++) peaks = larger(peaks, scores[i] += mask[i]);
  float peak = largest(peaks);
  for (int64_t i = 0; i < count; i++) sums += scores[i] = exponential(scores[i] - peak);
  float share = 1 / total(sums);
  for (int64_t i = 0; i < count; i++) scores[i] *= share;
}

// Sources: the spans, rows that begin with a query, and the masks.
OPERATION(attend) {
  const Tensor *spans = out->sources[0], *queries = out->sources[1], *masks = out->sources[2];
  const int64_t inner = out->shape[0], heads = inner / HEAD;
  for (int64_t index = 0; index < spans->shape[1]; index++) {
    const Span *span = row_of(spans, index);
    const int64_t capacity = span->capacity, cells = span->cells;
    float scores[ATTENTION_ROWS][capacity];
    FOR_SHARE(head, heads) {
      const Half *keys = span->keys + layer_start(span, user, inner) + head * HEAD * capacity;
      const Half *values = span->values + layer_start(span, user, inner) + head * HEAD;
      const float *mask = (float *)masks->data + span->mask + head * span->mask_head;
      // A cell's values lie too far from the next one's for the processor to foresee them.
      for (int64_t cell = 0; cell < cells; cell++) {
        __builtin_prefetch(values + cell * inner);
        __builtin_prefetch(values + cell * inner + HEAD / 2);
      }
      for (int64_t first = 0; first < span->rows; first += ATTENTION_ROWS) {
        const float *query = (float *)row_of(queries, span->first_row + first) + head * HEAD;
        float *found = (float *)row_of(out, span->first_row + first) + head * HEAD;
        UNROLLED for (int rows = 1; rows <= ATTENTION_ROWS; rows++) {
          if (rows != least(ATTENTION_ROWS, span->rows - first)) continue;
          for (int64_t at = 0; at < cells; at += STRIP) {
            weigh(rows, query, queries->shape[0], HEAD, keys + at, capacity, scores[0] + at, capacity);
          }
          for (int row = 0; row < rows; row++) {
            softmax((Floats *)scores[row], (const Floats *)(mask + (first + row) * span->mask_row), cells);
          }
          for (int at = 0; at < HEAD; at += STRIP) weigh(rows, scores[0], capacity, cells, values + at, inner, found + at, inner);
        }
      }
    }
  }
}
