// Package choice holds the back end in use. It is apart from package backend
// so that test helpers can change the choice and programs cannot.
package choice

// Current is the backend.Backend that kernels dispatch on. Package backend
// sets it at init.
var Current uint8

// Sets has the bit 1<<b for each back end b whose routines may run.
var Sets uint8

// Choose makes b, a backend.Backend, the one in use. A back end that is added to an architecture must
// also set the bit of the best older one here, or committed kernels would fall back to plain Go.
func Choose(b uint8) { Current, Sets = b, 1<<b }

// Override makes b, which must be one of backend.Supported, the back end in
// use until restore is called. No kernel may be running at either moment.
func Override[B ~uint8](b B) (restore func()) {
	previous := Current
	Choose(uint8(b))
	return func() { Choose(previous) }
}
