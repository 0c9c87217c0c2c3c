// Package reshape rewrites an innermost loop that cannot be vectorised as it stands into loops that
// may be. Each rewrite keeps every result, panic and partial write. None knows whether it pays.
package reshape
