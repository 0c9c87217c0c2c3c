// Package choice holds the back end in use. It is apart from package backend
// so that test helpers can change the choice and programs cannot.
package choice

// Current is the backend.Backend that kernels dispatch on. Package backend
// sets it at init.
var Current uint8

// Override makes b, which must be one of backend.Supported, the back end in
// use until restore is called. No kernel may be running at either moment.
func Override[B ~uint8](b B) (restore func()) {
	previous := Current
	Current = uint8(b)
	return func() { Current = previous }
}
