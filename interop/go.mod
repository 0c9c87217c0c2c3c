module github.com/lanes/lanes/interop

go 1.26.0

require (
	github.com/lanes/lanes v0.0.0
	github.com/stretchr/testify v1.12.1
)

require (
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/lanes/lanes => ../
