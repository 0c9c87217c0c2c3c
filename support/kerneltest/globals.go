package kerneltest

import "reflect"

// globalState holds pointers to variables, and the values that they had at first: as they lay in memory, and as deep copies.
type globalState struct{ pointers, shallow, saved []reflect.Value }

func saveGlobals(pointers []any) globalState {
	var s globalState
	for _, p := range pointers {
		s.pointers, s.shallow = append(s.pointers, reflect.ValueOf(p)), append(s.shallow, addressable(reflect.ValueOf(p).Elem()))
	}
	s.saved = s.current()
	return s
}

func (s globalState) current() (copies []reflect.Value) {
	for _, p := range s.pointers {
		twin := reflect.New(p.Type().Elem()).Elem()
		assign(twin, p.Elem(), maxDepth)
		copies = append(copies, twin)
	}
	return copies
}

func (s globalState) restore() {
	for i, p := range s.pointers {
		p.Elem().Set(s.shallow[i])
		assign(p.Elem(), s.saved[i], maxDepth)
	}
}

// assign makes dst a deep copy of src. It keeps the memory that dst points to, where there is any.
func assign(dst, src reflect.Value, depth int) {
	switch kind := src.Kind(); {
	case isPlain(src.Type()):
		dst.Set(src)
	case kind == reflect.Pointer && depth > 0 && !src.IsNil():
		if dst.IsNil() {
			dst.Set(reflect.New(src.Type().Elem()))
		}
		assign(dst.Elem(), src.Elem(), depth-1)
	case kind == reflect.Map && !src.IsNil():
		if dst.IsNil() {
			dst.Set(reflect.MakeMap(src.Type()))
		}
		dst.Clear()
		for key, value := range src.Seq2() {
			dst.SetMapIndex(key, value)
		}
	case kind == reflect.Struct && hidesInvariants(src.Type()):
		dst.Set(src)
	case kind == reflect.Slice && depth > 0 && !src.IsNil():
		if dst.IsNil() || dst.Len() != src.Len() {
			dst.Set(reflect.MakeSlice(src.Type(), src.Len(), src.Len()))
		}
		if isPlain(src.Type().Elem()) {
			reflect.Copy(dst, src)
			return
		}
		depth--
		fallthrough
	case kind == reflect.Array || kind == reflect.Struct:
		to := parts(dst)
		for i, part := range parts(src) {
			assign(to[i], part, depth)
		}
	default:
		dst.Set(src)
	}
}
