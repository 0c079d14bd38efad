// Q8_0 products with the weights laid across the lanes, so that no sum has to be gathered from a vector.
// Each output is summed block by block in one order, however many rows there are.
#include <string.h>
#include "tensor.h"
#include "vector.h"

enum { BLOCK = 32, QUADS = BLOCK / 4, WIDE = 2, PANEL = WIDE * LANES, CACHE_LINE = 64 };
// The processor multiplies unsigned bytes by signed ones, so this is added to every weight.
enum { WEIGHT_ZERO = 128 };
// Their inputs stay in the second-level cache while the weights pass.
enum { ROWS_AT_ONCE = 192 };

typedef struct {
  Half scale;
  int8_t levels[BLOCK];
} StoredBlock;

// The same block of a panel's outputs, in as many bytes.
typedef struct {
  Half scales[PANEL];
  uint8_t levels[QUADS][PANEL][4];
} PackedBlock;

typedef struct {
  union {
    int8_t levels[BLOCK];
    int32_t quads[QUADS];
  };
  float scale;
  // Cancels WEIGHT_ZERO.
  int32_t start;
} InputBlock;

// Rearranges a Q8_0 matrix where it lies. Its rows are a multiple of 32.
void pack(const Tensor *matrix) {
  int64_t blocks = matrix->shape[0] / BLOCK;
  StoredBlock stored[PANEL][blocks];
  for (int64_t first = 0; first < matrix->shape[1]; first += PANEL) {
    PackedBlock *packed = row_of(matrix, first);
    memcpy(stored, packed, sizeof stored);
    for (int64_t block = 0; block < blocks; block++) {
      for (int row = 0; row < PANEL; row++) {
        packed[block].scales[row] = stored[row][block].scale;
        UNROLLED for (int quad = 0; quad < QUADS; quad++) {
          uint32_t levels;
          memcpy(&levels, stored[row][block].levels + 4 * quad, 4);
          levels ^= WEIGHT_ZERO * 0x01010101u;
          memcpy(packed[block].levels[quad][row], &levels, 4);
        }
      }
    }
  }
}

// Sources: float rows. Gives their InputBlocks.
OPERATION(quantise) {
  const Tensor *x = out->sources[0];
  FOR_SHARE(row, x->shape[1]) {
    const Floats *values = row_of(x, row);
    InputBlock *block = row_of(out, row);
    for (int64_t done = 0; done < x->shape[0]; done += BLOCK, block++, values += BLOCK / LANES) {
      Floats sizes = all(0), sums = all(0), poison = all(0);
      UNROLLED for (int i = 0; i < BLOCK / LANES; i++) sizes = larger(sizes, reach(values[i]));
      float size = largest(sizes), factor = size > 1e-30f ? 127 / size : 0;
      UNROLLED for (int i = 0; i < BLOCK / LANES; i++) {
        Ints levels = rounded(values[i] * factor);
        to_bytes(block->levels + i * LANES, levels);
        sums += to_floats(levels);
        poison += values[i] * 0;
      }
      // An overflow must reach the logits as NaN, not be rounded away.
      block->scale = size / 127 + total(poison);
      block->start = -WEIGHT_ZERO * (int32_t)total(sums);
    }
  }
}

typedef struct {
  const PackedBlock *weights;
  int64_t blocks, outputs;
  // The next panel is fetched bit by bit, while this one is multiplied.
  const char *ahead;
  int lines_ahead;
} Panel;

INLINE void multiply_rows(const int rows, Panel *panel, const InputBlock *x, const float *added, float *y) {
  const int64_t blocks = panel->blocks, outputs = panel->outputs;
  const char *ahead = panel->ahead;
  Floats results[PRODUCT_ROWS][WIDE] = {0};
  for (int64_t block = 0; block < blocks; block++) {
    const PackedBlock *weights = panel->weights + block;
    for (int line = 0; line < panel->lines_ahead; line++, ahead += CACHE_LINE) __builtin_prefetch(ahead, 0, 2);
    Ints sums[PRODUCT_ROWS][WIDE];
    UNROLLED for (int row = 0; row < rows; row++) {
      UNROLLED for (int i = 0; i < WIDE; i++) sums[row][i] = (Ints){0} + x[row * blocks + block].start;
    }
    UNROLLED for (int quad = 0; quad < QUADS; quad++) {
      const Ints *levels = (const Ints *)weights->levels[quad];
      UNROLLED for (int row = 0; row < rows; row++) {
        Ints inputs = (Ints){0} + x[row * blocks + block].quads[quad];
        UNROLLED for (int i = 0; i < WIDE; i++) {
          sums[row][i] = dot(sums[row][i], levels[i], inputs);
          // Or the compiler reorders the sums, and runs out of registers.
          __asm__("" : "+v"(sums[row][i]));
        }
      }
    }
    UNROLLED for (int i = 0; i < WIDE; i++) {
      Floats scales = widen(weights->scales + i * LANES);
      UNROLLED for (int row = 0; row < rows; row++) {
        results[row][i] = multiply_add(to_floats(sums[row][i]), scales * x[row * blocks + block].scale, results[row][i]);
      }
    }
  }
  panel->ahead = ahead;
  UNROLLED for (int row = 0; row < rows; row++) {
    UNROLLED for (int i = 0; i < WIDE; i++) {
      if (added) results[row][i] += ((const Floats *)(added + row * outputs))[i];
      ((Floats *)(y + row * outputs))[i] = results[row][i];
    }
  }
}

// Sources: a packed matrix, quantised rows and, optionally, rows to add to the result.
OPERATION(multiply) {
  const Tensor *matrix = out->sources[0], *x = out->sources[1], *added = out->sources[2];
  for (int64_t first = 0; first < out->shape[1]; first += ROWS_AT_ONCE) {
    int64_t end = least(first + ROWS_AT_ONCE, out->shape[1]), tiles = (end - first + PRODUCT_ROWS - 1) / PRODUCT_ROWS;
    FOR_SHARE(index, out->shape[0] / PANEL) {
      int64_t column = index * PANEL;
      int lines = (sizeof(PackedBlock) + CACHE_LINE * tiles - 1) / (CACHE_LINE * tiles);
      Panel panel = {row_of(matrix, column), matrix->shape[0] / BLOCK, out->shape[0], row_of(matrix, column + PANEL), lines};
      for (int64_t row = first; row < end; row += PRODUCT_ROWS) {
        const float *base = added ? (float *)row_of(added, row) + column : NULL;
        float *y = (float *)row_of(out, row) + column;
        // Each count of rows gets a copy of the loop, with its sums in registers.
        UNROLLED for (int rows = 1; rows <= PRODUCT_ROWS; rows++) {
          if (rows == least(PRODUCT_ROWS, end - row)) multiply_rows(rows, &panel, row_of(x, row), base, y);
        }
      }
    }
  }
}
