package main

func otherSuites() []suite { return nil }
