package lanes

// QuicksortToDepth lets a test reach the way out of a bad case.
var QuicksortToDepth = quicksort[int32]
