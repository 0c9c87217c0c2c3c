// Package recipe holds one file for each kind of recurrence. A recipe matches its kind for
// package legality, says what it costs for package plan, and builds it for package widen.
// [All] lists the matchers, and docs/planner.md says how to add one.
package recipe
