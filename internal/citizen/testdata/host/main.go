// Host runs the plugin that its argument names.
package main

import (
	"log"
	"os"
	"plugin"
)

func main() {
	guest, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	run, err := guest.Lookup("Run")
	if err != nil {
		log.Fatal(err)
	}
	run.(func())()
}
