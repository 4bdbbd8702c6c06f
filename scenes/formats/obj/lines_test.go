package obj

import (
	"fmt"
	"strings"
	"testing"
)

func TestStatementsKeepTheirOrderAcrossRounds(t *testing.T) {
	const count = 2*roundLines + 5
	var file strings.Builder
	for i := range count { // of two lines each, with and without a colour
		fmt.Fprintf(&file, "v %d 0 \\\r\n0%s\r\n", i, []string{"", " 1 1 1", ""}[i%3])
	}
	file.WriteString("v 1 2 x\nv y\n")
	taken := 0
	err := eachStatement(strings.NewReader(file.String()), parseGeometry, func(s *statement) error {
		if shade := float64(taken % 3 % 2); s.values != [6]float64{float64(taken), 0, 0, shade, shade, shade} {
			t.Fatalf("statement %d has %v", taken, s.values)
		}
		taken++
		return nil
	})
	if want := fmt.Sprintf(`line %d: got "x", want a number`, 2*count+1); taken != count || err == nil || err.Error() != want {
		t.Errorf("got %d statements and the error %v, want %d and %s", taken, err, count, want)
	}
}
