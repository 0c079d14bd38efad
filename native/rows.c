// What is done to each row alone. ggml takes most of these a number at a time.
#include <math.h>
#include "tensor.h"
#include "vector.h"

// Sources: rows, their scales, and epsilon.
OPERATION(normalise) {
  const Floats *scales = (const Floats *)out->sources[1]->data;
  const float epsilon = *(const float *)out->sources[2]->data;
  const int64_t width = out->shape[0];
  FOR_SHARE(row, out->shape[1]) {
    const Floats *x = row_of(out->sources[0], row);
    Floats *y = row_of(out, row), squares = all(0);
    for (int64_t i = 0; i < width / LANES; i++) squares = multiply_add(x[i], x[i], squares);
    float factor = 1 / sqrtf(total(squares) / width + epsilon);
    for (int64_t i = 0; i < width / LANES; i++) y[i] = x[i] * factor * scales[i];
  }
}

// Sources: rows of two halves. Gives the GELU of the first times the second.
OPERATION(gate) {
  // GELU's tanh form is x * sigmoid(ax + bx^3).
  const float A = 1.59576912f, B = 0.044715f * A;
  const int64_t count = out->shape[0] / LANES;
  FOR_SHARE(row, out->shape[1]) {
    const Floats *x = row_of(out->sources[0], row);
    Floats *y = row_of(out, row);
    for (int64_t i = 0; i < count; i++) {
      Floats power = larger(all(-80), x[i] * multiply_add(x[i] * x[i], all(B), all(A)));
      y[i] = x[i] / (1 + exponential(-power)) * x[count + i];
    }
  }
}

// Sources: logits, and what bans a token. Gives the best tokens in order, then the log of the softmax's denominator.
OPERATION(rank) {
  const Floats *bans = (const Floats *)out->sources[1]->data;
  const int64_t most = out->shape[0] - 1, count = out->sources[0]->shape[0] / LANES;
  FOR_SHARE(row, out->shape[1]) {
    const Floats *logits = row_of(out->sources[0], row);
    float *tokens = row_of(out, row), best[most];
    for (int64_t place = 0; place < most; place++) best[place] = -INFINITY, tokens[place] = 0;
    Floats peaks = all(-INFINITY), sums = all(0);
    for (int64_t i = 0; i < count; i++) {
      Floats scores = logits[i] + bans[i];
      peaks = larger(peaks, logits[i]);
      if (!(largest(scores) > best[most - 1])) continue;
      for (int lane = 0; lane < LANES; lane++) {
        int64_t place = most;
        for (; place > 0 && scores[lane] > best[place - 1]; place--) {
          if (place < most) best[place] = best[place - 1], tokens[place] = tokens[place - 1];
        }
        if (place < most) best[place] = scores[lane], tokens[place] = i * LANES + lane;
      }
    }
    float peak = largest(peaks);
    for (int64_t i = 0; i < count; i++) sums += exponential(logits[i] - peak);
    tokens[most] = peak + logf(total(sums));
  }
}
