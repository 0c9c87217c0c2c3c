package special

import (
	"errors"
	"fmt"
	"sync"
)

// A mixer has gains by name, behind a lock.
type mixer struct {
	mutex sync.Mutex
	gains map[string]float32
}

var errNoGain = errors.New("no such gain")

//lanes:kernel Mix
func (m *mixer) mix(name string, dst, src []float32) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	gain, ok := m.gains[name]
	if !ok {
		return errNoGain
	}
	for i := range dst {
		dst[i] += gain * src[i]
	}
	return nil
}

// mixByHand is mix with its loop as a kernel of its own, which is as fast as it can be.
func (m *mixer) mixByHand(name string, dst, src []float32) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	gain, ok := m.gains[name]
	if !ok {
		return errNoGain
	}
	Accumulate(dst, src, gain)
	return nil
}

//lanes:kernel Accumulate
func accumulate(dst, src []float32, gain float32) {
	for i := range dst {
		dst[i] += gain * src[i]
	}
}

// note stands for a call that gen cannot inline, and costs little.
var note = func(marks *[4]int, i int) { marks[i&3]++ }

// The package changes the variable, so gen cannot know which function it holds.
func init() { note = func(marks *[4]int, i int) { marks[i&3] += i } }

//lanes:kernel Scan
func scan(text []byte, marks *[4]int) (letters int) {
	for i, c := range text {
		if c == '"' {
			note(marks, i)
		} else if c >= 'a' {
			letters++
		}
	}
	return letters
}

//lanes:kernel Lower
func lower(dst, text []byte, marks *[4]int) {
	for i := 0; i < len(text); i++ {
		dst[i] = text[i] | 0x20
		if text[i] == '"' {
			note(marks, i)
		}
	}
}

//lanes:kernel Escape
func escape(dst, text []byte) []byte {
	for _, c := range text {
		if c == '"' {
			dst = append(dst, `\"`...)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

//lanes:kernel Clip
func clip(samples []int32, marks *[4]int) (sum int32) {
	for i, v := range samples {
		if v == '"' {
			note(marks, i)
			continue
		}
		sum += v * 3
	}
	return sum
}

//lanes:kernel Capitals
func capitals(text string) (n int) {
	for _, r := range text {
		if 'A' <= r && r <= 'Z' {
			n++
		}
	}
	return n
}

//lanes:kernel Keep
func keep(dst, src []int32) []int32 {
	for _, v := range src {
		if v == '"' {
			dst = append(dst, v)
		}
	}
	return dst
}

//lanes:kernel Validate
func validate(dst, text []byte) error {
	for i, c := range text {
		if c >= 0x80 {
			return fmt.Errorf("byte %d is not ASCII", i)
		}
		dst[i] = c ^ 0x20
	}
	return nil
}

//lanes:kernel Spaces
func spaces(text []byte, marks *[4]int) (n int) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			note(marks, i)
			i++
		case ' ':
			n++
		}
	}
	return n
}
