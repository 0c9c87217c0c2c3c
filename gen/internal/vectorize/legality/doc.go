// Package legality finds whether the iterations of a loop can run side by side: its recurrences,
// its accesses and the dependences between them, the checks that can be made before it starts, and
// the tests at run time that remove what cannot be proved. It knows no target and no cost.
package legality
