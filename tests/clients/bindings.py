"""An ordinary cuda-bindings program, whose kernels NVRTC compiles. With the argument `race`, one has a race, and the
program ignores the error."""
import ctypes
import sys
import threading

import numpy as np
from cuda.bindings import driver as cu
from cuda.bindings import nvrtc

SOURCE = b"""
__device__ int bias = 5;
__managed__ int seen = 7;
extern "C" __global__ void total(const int *x, int *sum) {
#ifdef RACE
  *sum += x[threadIdx.x];
#else
  atomicAdd(sum, x[threadIdx.x] + bias);
#endif
}
extern "C" __global__ void ranks(unsigned *out) { asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(out[blockIdx.x])); }
"""
Error = cu.CUresult


def ok(result):
    assert result[0] == 0, result[0]
    return result[1] if len(result) == 2 else result[1:]


def compiled(options):
    program = ok(nvrtc.nvrtcCreateProgram(SOURCE, b"total.cu", 0, [], []))
    ok(nvrtc.nvrtcCompileProgram(program, len(options), options))
    text = b" " * ok(nvrtc.nvrtcGetPTXSize(program))
    ok(nvrtc.nvrtcGetPTX(program, text))
    return text


def pointers(*addresses):
    return tuple(map(int, addresses)), (ctypes.c_void_p,) * len(addresses)


assert cu.cuDeviceGetCount()[0] == Error.CUDA_ERROR_NOT_INITIALIZED
ok(cu.cuInit(0))
assert cu.cuMemAlloc(4)[0] == Error.CUDA_ERROR_INVALID_CONTEXT
context = ok(cu.cuCtxCreate(None, 0, ok(cu.cuDeviceGet(0))))
is_race = "race" in sys.argv
module = ok(cu.cuModuleLoadData(compiled([b"-arch=compute_90", b"-lineinfo", *[b"-DRACE"] * is_race])))
total, stream = ok(cu.cuModuleGetFunction(module, b"total")), ok(cu.cuStreamCreate(0))
x, managed = ok(cu.cuMemAlloc(256)), ok(cu.cuMemAllocManaged(16, 1))
shared = np.ctypeslib.as_array((ctypes.c_int32 * 4).from_address(int(managed)))
ok(cu.cuMemcpyHtoD(x, np.arange(64, dtype=np.int32), 256))
ok(cu.cuMemsetD32(ok(cu.cuModuleGetGlobal(module, b"bias"))[0], 1, 1))
shared[0] = 1000
assert ctypes.c_int32.from_address(int(ok(cu.cuModuleGetGlobal(module, b"seen"))[0])).value == 7
launched = cu.cuLaunchKernel(total, 1, 1, 1, 64, 1, 1, 0, stream, pointers(x, managed), 0)
if is_race:
    assert launched[0] == cu.cuCtxSynchronize()[0] == cu.cuMemAlloc(4)[0] == Error.CUDA_ERROR_LAUNCH_FAILED
    sys.exit(0)
ok(launched)
ok(cu.cuStreamSynchronize(stream))
assert shared[0] == 1000 + 2016 + 64


def from_a_thread():
    ok(cu.cuCtxSetCurrent(context))
    ok(cu.cuLaunchKernel(total, 1, 1, 1, 1, 1, 1, 0, 0, pointers(x, managed), 0))


threads = [threading.Thread(target=from_a_thread) for _ in range(8)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
assert shared[0] == 1000 + 2016 + 64 + 8

config, cluster = cu.CUlaunchConfig(), cu.CUlaunchAttribute()
cluster.id = cu.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
cluster.value.clusterDim.x, cluster.value.clusterDim.y, cluster.value.clusterDim.z = 2, 1, 1
config.gridDimX, config.gridDimY, config.gridDimZ, config.blockDimX, config.blockDimY, config.blockDimZ = 4, 1, 1, 1, 1, 1
config.attrs, config.numAttrs = [cluster], 1
ok(cu.cuLaunchKernelEx(config, ok(cu.cuModuleGetFunction(module, b"ranks")), pointers(managed), 0))
assert list(shared) == [0, 1, 0, 1]

assert cu.cuLaunchKernel(total, 1, 1, 1, 2000, 1, 1, 0, 0, pointers(x, managed), 0)[0] == Error.CUDA_ERROR_INVALID_VALUE
too_many = cu.cuLaunchCooperativeKernel(total, 1000, 1, 1, 1024, 1, 1, 0, 0, pointers(x, managed))
assert too_many[0] == Error.CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
other = ok(cu.cuCtxCreate(None, 0, 0))
assert cu.cuLaunchKernel(total, 1, 1, 1, 1, 1, 1, 0, 0, pointers(x, managed), 0)[0] == Error.CUDA_ERROR_INVALID_HANDLE
ok(cu.cuCtxDestroy(other))
assert ctypes.CDLL("libcuda.so.1").cuStreamSynchronize_ptsz(None) == 0
assert cu.cuMemcpyDtoH(np.zeros(65, np.int32), x, 260)[0] == Error.CUDA_ERROR_INVALID_VALUE
assert cu.cuModuleGetFunction(module, b"absent")[0] == Error.CUDA_ERROR_NOT_FOUND
assert cu.cuModuleLoadData(b"\x7fELF\x02\x01\x01\0")[0] == Error.CUDA_ERROR_NO_BINARY_FOR_GPU
assert cu.cuGraphCreate(0)[0] == Error.CUDA_ERROR_NOT_SUPPORTED
ok(cu.cuMemFree(x))
assert cu.cuMemFree(x)[0] == cu.cuMemcpy(managed, x, 4)[0] == Error.CUDA_ERROR_INVALID_VALUE
ok(cu.cuModuleUnload(module))
assert cu.cuLaunchKernel(total, 1, 1, 1, 1, 1, 1, 0, 0, pointers(x, managed), 0)[0] == Error.CUDA_ERROR_INVALID_HANDLE
ok(cu.cuCtxDestroy(context))
