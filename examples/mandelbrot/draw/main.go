// Draw writes a PNG of the Mandelbrot set to standard output.
package main

import (
	"image/png"
	"log"
	"os"

	"github.com/lanes/lanes/examples/mandelbrot"
)

func main() {
	if err := png.Encode(os.Stdout, mandelbrot.Draw(1600, 1200)); err != nil {
		log.Fatal(err)
	}
}
