// Package opencl runs OpenCL kernels on Go slices. It is only as much of a
// binding as the example needs.
package opencl

/*
#cgo CFLAGS: -DCL_TARGET_OPENCL_VERSION=120
#cgo LDFLAGS: -lOpenCL
#include <stdlib.h>
#include <CL/cl.h>
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"
)

// A Program is OpenCL C source, built for a device.
type Program struct {
	device  C.cl_device_id
	context C.cl_context
	queue   C.cl_command_queue
	program C.cl_program
}

func failed(function string, status C.cl_int) error {
	return fmt.Errorf("opencl: %s failed with status %d", function, status)
}

// Build compiles source for the first device of the first platform.
func Build(source string) (*Program, error) {
	var platform C.cl_platform_id
	if status := C.clGetPlatformIDs(1, &platform, nil); status != C.CL_SUCCESS {
		return nil, fmt.Errorf("%w; is a driver such as pocl-opencl-icd installed?", failed("clGetPlatformIDs", status))
	}
	var p Program
	if status := C.clGetDeviceIDs(platform, C.CL_DEVICE_TYPE_ALL, 1, &p.device, nil); status != C.CL_SUCCESS {
		return nil, failed("clGetDeviceIDs", status)
	}
	if err := p.build(source); err != nil {
		p.Close()
		return nil, err
	}
	return &p, nil
}

func (p *Program) build(source string) error {
	var status C.cl_int
	if p.context = C.clCreateContext(nil, 1, &p.device, nil, nil, &status); status != C.CL_SUCCESS {
		return failed("clCreateContext", status)
	}
	if p.queue = C.clCreateCommandQueue(p.context, p.device, 0, &status); status != C.CL_SUCCESS {
		return failed("clCreateCommandQueue", status)
	}
	text := C.CString(source)
	defer C.free(unsafe.Pointer(text))
	if p.program = C.clCreateProgramWithSource(p.context, 1, &text, nil, &status); status != C.CL_SUCCESS {
		return failed("clCreateProgramWithSource", status)
	}
	if status = C.clBuildProgram(p.program, 1, &p.device, nil, nil, nil); status != C.CL_SUCCESS {
		return fmt.Errorf("%w:\n%s", failed("clBuildProgram", status), p.buildLog())
	}
	return nil
}

func (p *Program) buildLog() string {
	var size C.size_t
	C.clGetProgramBuildInfo(p.program, p.device, C.CL_PROGRAM_BUILD_LOG, 0, nil, &size)
	log := make([]C.char, size+1)
	C.clGetProgramBuildInfo(p.program, p.device, C.CL_PROGRAM_BUILD_LOG, size, unsafe.Pointer(&log[0]), nil)
	return C.GoString(&log[0])
}

// Close releases p.
func (p *Program) Close() {
	// OpenCL answers a nil handle with an error, and does nothing.
	C.clReleaseProgram(p.program)
	C.clReleaseCommandQueue(p.queue)
	C.clReleaseContext(p.context)
	*p = Program{}
}

// Run calls the named kernel once for each element of data, which is the
// kernel's one argument. The device is given the memory of data, not a copy, so
// data must be aligned as the kernel's type is, and hold no pointers.
func Run[V any](p *Program, name string, data []V) error {
	if len(data) == 0 {
		return nil
	}
	return p.run(name, unsafe.Pointer(&data[0]), C.size_t(len(data)), C.size_t(unsafe.Sizeof(data[0])))
}

func (p *Program) run(name string, data unsafe.Pointer, n, size C.size_t) error {
	// The buffer keeps the address after clCreateBuffer returns, which cgo allows only if it is pinned.
	var pinner runtime.Pinner
	pinner.Pin(data)
	defer pinner.Unpin()

	var status C.cl_int
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	kernel := C.clCreateKernel(p.program, text, &status)
	if status != C.CL_SUCCESS {
		return failed("clCreateKernel", status)
	}
	defer C.clReleaseKernel(kernel)
	buffer := C.clCreateBuffer(p.context, C.CL_MEM_READ_WRITE|C.CL_MEM_USE_HOST_PTR, n*size, data, &status)
	if status != C.CL_SUCCESS {
		return failed("clCreateBuffer", status)
	}
	defer C.clReleaseMemObject(buffer)
	defer C.clFinish(p.queue)

	if status = C.clSetKernelArg(kernel, 0, C.sizeof_cl_mem, unsafe.Pointer(&buffer)); status != C.CL_SUCCESS {
		return failed("clSetKernelArg", status)
	}
	if status = C.clEnqueueNDRangeKernel(p.queue, kernel, 1, nil, &n, nil, 0, nil, nil); status != C.CL_SUCCESS {
		return failed("clEnqueueNDRangeKernel", status)
	}
	// Mapping brings the results back from a device with memory of its own.
	mapped := C.clEnqueueMapBuffer(p.queue, buffer, C.CL_TRUE, C.CL_MAP_READ, 0, n*size, 0, nil, nil, &status)
	if status != C.CL_SUCCESS {
		return failed("clEnqueueMapBuffer", status)
	}
	if status = C.clEnqueueUnmapMemObject(p.queue, buffer, mapped, 0, nil, nil); status != C.CL_SUCCESS {
		return failed("clEnqueueUnmapMemObject", status)
	}
	return nil
}
