package daylight

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"irradia/internal/plumbing/text"
)

// A Year is the weather of a place, hour by hour.
type Year struct {
	Place
	Hours []Hour
}

// Days counts those that have any weather.
func (y *Year) Days() int {
	days := map[[2]int]bool{}
	for _, h := range y.Hours {
		days[[2]int{h.Month, h.Day}] = true
	}
	return len(days)
}

// An Hour is the mean weather over one, or over an equal part of one, with the time at its middle.
type Hour struct {
	Time
	Weather
}

// ReadEPW reads an EnergyPlus weather file.
func ReadEPW(file []byte) (*Year, error) {
	var year *Year
	perHour := 1.0
	for i, line := range text.Lines(file) {
		r := record{fields: strings.Split(strings.TrimSpace(line), ",")}
		switch first := strings.TrimSpace(r.fields[0]); {
		case strings.Trim(line, ", \t") == "":
		case year == nil && !strings.EqualFold(first, "LOCATION"):
			r.err = fmt.Errorf("got %.20q, want LOCATION and a comma, with which an EPW file starts", first)
		case year == nil:
			year = &Year{Place: Place{r.number(6, "a latitude", -90, 90), r.number(7, "a longitude", -180, 180), r.number(8, "a time zone", -12, 14)}}
		case strings.EqualFold(first, "DATA PERIODS"):
			perHour = r.number(2, "a number of records in an hour", 1, 60)
		case len(year.Hours) > 0 || strings.IndexFunc(first, unicode.IsLetter) != 0: // the headings start with a word
			year.Hours = append(year.Hours, r.hour(perHour))
		}
		if r.err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, r.err)
		}
	}
	if year == nil || len(year.Hours) == 0 {
		return nil, errors.New("it holds no hour of weather")
	}
	return year, nil
}

// A record is the fields of one line, and the first error in them.
type record struct {
	fields []string
	err    error
}

func (r *record) number(i int, want string, least, most float64) float64 {
	field := ""
	if i < len(r.fields) {
		field = strings.TrimSpace(r.fields[i])
	}
	x, err := strconv.ParseFloat(field, 64)
	if r.err == nil && (err != nil || !(x >= least && x <= most)) {
		r.err = fmt.Errorf("got %.20q in field %d, want %s from %g to %g", field, i+1, want, least, most)
	}
	return x
}

// hour ignores the year, since a typical one is pieced together from many.
func (r *record) hour(perHour float64) Hour {
	const missingDewPoint = 99.9
	h := Hour{
		Time{TypicalYear, int(r.number(1, "a month", 1, 12)), int(r.number(2, "a day", 1, 31)), r.number(3, "an hour", 1, 24) - 0.5},
		Weather{r.number(14, "direct radiation", 0, 2000), r.number(15, "diffuse radiation", 0, 2000), r.number(7, "a dew point", -100, missingDewPoint)},
	}
	if perHour > 1 { // the minute ends the record; in an hourly file it may be 0 or 60
		h.Hour += (r.number(4, "a minute", 1, 60)-30/perHour)/60 - 0.5
	}
	if h.DewPoint == missingDewPoint {
		h.DewPoint = UsualDewPoint
	}
	if r.err == nil && !h.Exists() {
		r.err = fmt.Errorf("month %d has no day %d", h.Month, h.Day)
	}
	return h
}
