package ondemand

import (
	"cmp"
	"encoding/json"
	"os"
)

// overlayVariable is how a program that was built again learns of its overlay.
const overlayVariable = "LANES_OVERLAY"

// Overlay returns the file with which this program was built again, for the go command's -overlay flag, or "".
func Overlay() string { return os.Getenv(overlayVariable) }

// Locate returns where the file that the go command lists under path really is.
func Locate(path string) (string, error) {
	if Overlay() == "" {
		return path, nil
	}
	text, err := os.ReadFile(Overlay())
	if err != nil {
		return "", err
	}
	var overlay struct{ Replace map[string]string }
	err = json.Unmarshal(text, &overlay)
	return cmp.Or(overlay.Replace[path], path), err
}
