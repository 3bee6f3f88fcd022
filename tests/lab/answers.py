"""Answers as learners write them: right in other ways than ours, or with the usual mistakes.

Most are our solution with a few words changed. `HERE` marks the line that a finding must name.
"""

from dataclasses import dataclass
from pathlib import Path

HERE = "/*!*/"
FILES = Path(__file__).resolve().parents[2] / "cuda" / "lab"


def solution(exercise: str) -> str:
    return (FILES / f"{exercise}.solved.cu").read_text()


@dataclass
class Answer:
    exercise: str
    name: str
    source: str
    kind: str | None = None  # Of the first finding, or None for an answer that is right.
    says: str = ""

    @property
    def line(self) -> int:
        return self.source[: self.source.index(HERE)].count("\n") + 1


def changed(exercise: str, *changes: str) -> str:
    """The solution, with the first of each old text replaced by the new one that follows it."""
    source = solution(exercise)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new, 1)
    return source


def right(exercise: str, name: str, *changes: str) -> Answer:
    return Answer(exercise, name, changed(exercise, *changes))


def wrong(exercise: str, name: str, kind: str, says: str, *changes: str) -> Answer:
    return Answer(exercise, name, changed(exercise, *changes), kind, says)


def add(body: str, before: str = "") -> str:
    return f"""{before}
__global__ void add(const float* a, const float* b, float* c, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  {body}
}}"""


def reduce(body: str, before: str = "") -> str:
    return f"""{before}
__global__ void reduce(const float* in, float* block_sums, int n) {{
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  float v = i < n ? in[i] : 0;
  {body}
}}"""


def transpose(body: str) -> str:
    return f"""
__global__ void transpose(const float* in, float* out, int width, int height) {{
  int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  {body}
}}"""


WARP_TREE = """__shared__ float s[256];
  s[t] = v;
  __syncthreads();
  for (int h = 128; h > 16; h /= 2) { if (t < h) s[t] += s[t + h]; __syncthreads(); }
  """

RIGHT = [
    Answer(
        "add",
        "headers, extern C and other types",
        """#include <cuda_runtime.h>
#include "device_launch_parameters.h"
#include <stdio.h>
#include <algorithm>
#include <cmath>
#include <iostream>
using namespace std;
template <class T> __device__ __noinline__ T plus2(T a, T b) { return a + b; }
extern "C" __global__ void __launch_bounds__(256)
add(float* __restrict__ a, const float* __restrict__ b, float* c, const size_t n) {
  const size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i >= n) return;
  c[i] = plus2(__ldg(&a[i]), b[i]);
}""",
    ),
    Answer("add", "clamped index", add("i = min(i, n - 1); c[i] = a[i] + b[i];")),
    Answer("add", "one thread", add("if (i == 0) for (; i < n; ++i) c[i] = a[i] + b[i];")),
    Answer(
        "add",
        "float4",
        add("""if (i >= n / 4) return;
  float4 x = reinterpret_cast<const float4*>(a)[i], y = ((const float4*)b)[i];
  ((float4*)c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);"""),
    ),
    right(
        "stride",
        "while",
        "for (int i = first; i < n; i += stride)",
        "for (int i = n - 1 - first; i >= 0; i -= stride)",
    ),
    right(
        "mirror",
        "scatter",
        "out[y * width + x] = in[y * width + width - 1 - x]",
        "out[y * width + width - 1 - x] = in[y * width + x]",
    ),
    right(
        "coalesce",
        "grid stride",
        "first + k * blockDim.x",
        "(k * gridDim.x + blockIdx.x) * blockDim.x + 0 * first",
    ),
    right(
        "reverse",
        "a register",
        "copy[t] = run[t]",
        "float mine = run[255 - t]",
        "= copy[255 - t]",
        "= mine",
    ),
    Answer(
        "transpose",
        "flat dynamic tile",
        transpose("""extern __shared__ float tile[];
  tile[tx * 33 + ty] = in[(top + ty) * width + left + tx];
  __syncthreads();
  out[(left + ty) * height + top + tx] = tile[ty * 33 + tx];"""),
    ),
    right(
        "banks",
        "swizzle",
        "[33]",
        "[32]",
        "tile[ty][tx]",
        "tile[ty][tx ^ ty]",
        "tile[tx][ty]",
        "tile[tx][ty ^ tx]",
    ),
    right(
        "diverge",
        "alternate warps",
        "t % 128 * 2 + t / 128",
        "t / 64 * 64 + t % 32 * 2 + t / 32 % 2",
    ),
    Answer("reduce", "atomics", reduce("atomicAdd(&block_sums[blockIdx.x], v);")),
    Answer(
        "reduce",
        "interleaved, and every thread stores the sum",
        reduce("""static __shared__ float s[256];
  s[t] = v;
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (t % (2 * d) == 0) s[t] += s[t + d];
  }
  __syncthreads();
  block_sums[blockIdx.x] = s[0];"""),
    ),
    Answer(
        "reduce",
        "syncwarp",
        reduce(
            WARP_TREE
            + """if (t >= 32) return;
  for (int h = 16; h > 0; h /= 2) { v = s[t] + s[t + h]; __syncwarp(); s[t] = v; __syncwarp(); }
  if (t == 0) block_sums[blockIdx.x] = s[0];"""
        ),
    ),
    Answer(
        "reduce",
        "two levels of shuffles",
        reduce(
            """__shared__ float warps[8];
  v = warpSum(v, 32, ~0u);
  if (t % warpSize == 0) warps[t / warpSize] = v;
  __syncthreads();
  unsigned mask = __ballot_sync(~0u, t < 8);
  if (t < 8) v = warpSum(warps[t], 8, mask);
  if (t == 0) block_sums[blockIdx.x] = v;""",
            """__device__ float warpSum(float v, int lanes, unsigned mask) {
#pragma unroll
  for (int d = lanes / 2; d > 0; d /= 2) v += __shfl_xor_sync(mask, v, d);
  return v;
}""",
        ),
    ),
    right("shuffle", "butterfly", "__shfl_down_sync", "__shfl_xor_sync"),
    Answer(
        "histogram",
        "one atomic for each value in a warp",
        """__global__ void histogram(const int* values, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned same = __match_any_sync(__activemask(), values[i]);
  if (threadIdx.x % 32 == __ffs(same) - 1) atomicAdd(counts + values[i], __popc(same));
}""",
    ),
    right("field", "powf", "ball.w * ball.w", "powf(ball.w, 2)"),
    right("classify", "a sum of powers", "inside |= 1 << c", "inside += 1 << c"),
    Answer(
        "scan",
        "shuffles",
        """__global__ void scan(const int* counts, int* offsets, int* block_totals, int n) {
  __shared__ int warps[8];
  int t = threadIdx.x, i = blockIdx.x * 256 + t, count = i < n ? counts[i] : 0, sum = count;
  for (int d = 1; d < 32; d *= 2) {
    int earlier = __shfl_up_sync(~0u, sum, d);
    if (t % 32 >= d) sum += earlier;
  }
  if (t % 32 == 31) warps[t / 32] = sum;
  __syncthreads();
  for (int w = 0; w < t / 32; ++w) sum += warps[w];
  if (i < n) offsets[i] = sum - count;
  if (t == 255) block_totals[blockIdx.x] = sum;
}""",
    ),
    right(
        "triangles", "from the other end", "(1 - from) / (to - from)", "1 - (1 - to) / (from - to)"
    ),
]

MISTAKES = [
    wrong("add", "no guard", "out-of-bounds", "threads 232 to 255", "if (i < n)", HERE),
    wrong(
        "add",
        "guard off by one",
        "out-of-bounds",
        "Thread 232 of block 3 reads a[1000]",
        "i < n",
        "i <= n" + HERE,
    ),
    wrong(
        "add",
        "no block index",
        "wrong-result",
        "c[256]",
        "blockIdx.x * blockDim.x + ",
        "",
        "void",
        HERE + "void",
    ),
    wrong(
        "add",
        "wrong operator",
        "wrong-result",
        "thread 0 of block 0",
        "a[i] + b[i];",
        "a[i] - b[i];" + HERE,
    ),
    wrong("add", "no semicolon", "compile", "expected", "b[i];", "b[i]" + HERE),
    wrong("add", "misspelt", "compile", "threadIdx", "threadIdx.x;", "threadidx.x;" + HERE),
    wrong(
        "add", "no __global__", "compile", "must define __global__ void add(", "__global__", HERE
    ),
    wrong("add", "wrong parameters", "compile", "must define", "float* c", "double* c" + HERE),
    wrong("add", "no closing brace", "compile", "never closed", "n) {", "n) {" + HERE, "}", ""),
    Answer(
        "add",
        "unsigned below zero",
        add(f"c[0] = a[threadIdx.x - 1];{HERE}"),
        "out-of-bounds",
        "a[-1]",
    ),
    Answer("add", "local array", add(f"float t[4];\nt[i] = 0;{HERE}"), "out-of-bounds", "index 4"),
    Answer("add", "endless loop", add(f"while (i < n) c[i] = 0;{HERE}"), "timeout", "ever end"),
    Answer("add", "empty endless loop", add(f"\nwhile (true) {{}}{HERE}"), "timeout", "never ends"),
    Answer(
        "add",
        "huge local array",
        add("float t[1 << 20]; t[i] = 0;").replace("n) {", "n) {" + HERE),
        "crash",
        "too large",
    ),
    Answer("add", "null pointer", add(f"float* p = 0;\n*p = 1;{HERE}"), "crash", "null pointer"),
    Answer("add", "unset pointer", add(f"float* p;\n*p = 1;{HERE}"), "crash", "wild pointer"),
    Answer("add", "division by zero", add(f"c[0] = n / (i - i);{HERE}"), "crash", "by zero"),
    Answer("add", "assertion", add(f"assert(i < n);{HERE}"), "crash", "assertion"),
    Answer("add", "misaligned", add(f"float4 v = *(float4*)(a + 1);{HERE}"), "crash", "misaligned"),
    Answer(
        "add",
        "endless recursion",
        add("f(i);", f"__device__ int f(int i) {{ return f(i) + 1; }}{HERE}"),
        "crash",
        "recurses",
    ),
    Answer(
        "add",
        "too much shared",
        add(f"__shared__ float s[20000]; s[i] = 0;{HERE}"),
        "compile",
        "49,152",
    ),
    Answer(
        "add",
        "a launch",
        add("", f"void go() {{ add<<<1, 1>>>(); }}{HERE}"),
        "compile",
        "not support launches",
    ),
    Answer(
        "add", "a library", add("", f"#include <cub/cub.cuh>{HERE}"), "compile", "not support CUB"
    ),
    Answer(
        "add", "an unknown intrinsic", add(f"__nanosleep(5);{HERE}"), "compile", "'__nanosleep'"
    ),
    wrong(
        "stride",
        "stride of a block",
        "race",
        "y[128]",
        "gridDim.x * ",
        "",
        "+ y[i];",
        "+ y[i];" + HERE,
    ),
    wrong(
        "mirror",
        "no guard on y",
        "out-of-bounds",
        "of block (0, 2)",
        " && y < height",
        "",
        "- x];",
        "- x];" + HERE,
    ),
    wrong("mirror", "off by one", "out-of-bounds", "in[2590]", "- 1 - x];", "- x];" + HERE),
    wrong(
        "coalesce",
        "runs of two",
        "slow-access",
        "reads in[]",
        "k * blockDim.x + threadIdx.x",
        "k / 2 * 256 + threadIdx.x * 2 + k % 2",
        "= in[i];",
        "= in[i];" + HERE,
    ),
    wrong(
        "reverse",
        "no barrier",
        "race",
        "no barrier",
        "__syncthreads();",
        "",
        "- t];",
        "- t];" + HERE,
    ),
    wrong("reverse", "off by one", "out-of-bounds", "index 256", "255 - t];", "256 - t];" + HERE),
    wrong(
        "transpose",
        "no barrier",
        "race",
        "tile[",
        "__syncthreads();",
        "",
        "tile[tx][ty];",
        "tile[tx][ty];" + HERE,
    ),
    wrong(
        "transpose",
        "a tile that is not turned",
        "slow-access",
        "32 sectors",
        "(left + ty) * height + top + tx] = tile[tx][ty];",
        "(left + tx) * height + top + ty] = tile[ty][tx];" + HERE,
    ),
    wrong(
        "banks",
        "padded by two",
        "slow-access",
        "2 passes",
        "[33]",
        "[34]",
        "tile[tx][ty];",
        "tile[tx][ty];" + HERE,
    ),
    wrong(
        "diverge",
        "half warps",
        "slow-access",
        "lanes",
        "t % 128 * 2 + t / 128",
        "t / 32 * 32 + t % 16 * 2 + t / 16 % 2",
        "squareRoot(in[i]);",
        "squareRoot(in[i]);" + HERE,
    ),
    wrong(
        "reduce",
        "no first barrier",
        "race",
        "on line",
        "  __syncthreads();",
        "",
        "half];",
        "half];" + HERE,
    ),
    wrong(
        "reduce",
        "no barrier in the loop",
        "race",
        "no barrier",
        "half];\n    __syncthreads();",
        "half];" + HERE,
    ),
    wrong(
        "reduce",
        "barrier in the if",
        "barrier",
        "threads 128 to 255 ended",
        "if (t < half)",
        "if (t < half) {",
        "    __syncthreads();",
        "__syncthreads(); }" + HERE,
    ),
    wrong(
        "reduce",
        "early return",
        "barrier",
        "In block 7",
        "partial[t] = i",
        "if (i >= n) return; partial[t] = i",
        "  __syncthreads();",
        "__syncthreads();" + HERE,
    ),
    wrong("reduce", "no guard", "out-of-bounds", "in[2000]", "i < n ? in[i] : 0;", "in[i];" + HERE),
    wrong(
        "reduce",
        "unset shared memory",
        "wrong-result",
        "before any thread",
        "partial[t] = i < n ? in[i] : 0",
        "if (i < n) partial[t] = in[i]",
        "half];",
        "half];" + HERE,
    ),
    Answer(
        "reduce", "plain +=", reduce(f"block_sums[blockIdx.x] += v;{HERE}"), "race", "use an atomic"
    ),
    Answer(
        "reduce",
        "trusting the warp",
        reduce(
            WARP_TREE
            + "volatile float* w = s;\n"
            + f"for (int h = 16; h > 0; h /= 2) if (t < h) w[t] += w[t + h];{HERE}"
        ),
        "race",
        "even in one warp",
    ),
    wrong(
        "shuffle",
        "early return",
        "wrong-result",
        "undefined",
        "float sum",
        "if (i >= n) return; float sum",
        "by);",
        "by);" + HERE,
    ),
    wrong(
        "shuffle",
        "mask without its own lane",
        "barrier",
        "own lane",
        "0xffffffff, sum, by);",
        "0xffff, sum, by);" + HERE,
    ),
    Answer(
        "reduce",
        "shuffle in an if",
        reduce(f"if (t < 16) v += __shfl_down_sync(~0u, v, 16);{HERE}\n__syncthreads();"),
        "barrier",
        "threads 16 to 31 stopped at line",
    ),
    wrong(
        "histogram",
        "no barrier after clearing",
        "race",
        "local[",
        "= 0;\n  __syncthreads();",
        "= 0;",
        "], 1);",
        "], 1);" + HERE,
    ),
    wrong(
        "field",
        "sum not cleared",
        "wrong-result",
        "values[0]",
        "sum = 0",
        "sum",
        "= sum;",
        "= sum;" + HERE,
    ),
    wrong(
        "classify",
        "axes swapped",
        "wrong-result",
        "cases[",
        "1 << c",
        "1 << (7 - c)",
        "= inside;",
        "= inside;" + HERE,
    ),
    wrong(
        "scan",
        "one barrier",
        "race",
        "sums[",
        "__syncthreads();  // All",
        "// All",
        ": 0;\n    //",
        f": 0;{HERE}\n    //",
    ),
    wrong("scan", "inclusive", "wrong-result", "offsets[", " - count;", ";" + HERE),
    wrong(
        "triangles",
        "offset in corners",
        "race",
        "corners[",
        "3 * offsets[cell] + k]",
        "offsets[cell] + k]" + HERE,
        "=\n        crossing",
        "= crossing",
    ),
]
