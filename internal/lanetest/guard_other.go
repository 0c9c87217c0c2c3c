//go:build !unix

package lanetest

import "testing"

func guardedBytes(_ testing.TB, size int) []byte { return make([]byte, size) }
