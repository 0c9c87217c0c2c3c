module github.com/lanes/lanes/bench

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/go-gl/mathgl v1.2.0
	github.com/kelindar/simd v1.2.0
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/klauspost/reedsolomon v1.15.0
	github.com/lanes/lanes v0.0.0
	github.com/stretchr/testify v1.12.1
	github.com/tphakala/simd v1.16.0
	github.com/viterin/vek v0.4.3
	golang.org/x/crypto v0.62.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/chewxy/math32 v1.10.1 // indirect
	github.com/viterin/partial v1.1.0 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/arch v0.33.0 // indirect
	golang.org/x/exp v0.0.0-20230817173708-d852ddb80c63 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/lanes/lanes => ../

tool github.com/lanes/lanes/gen
