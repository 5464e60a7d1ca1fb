package document

import "testing"

func TestACSVFileOpensSafelyInASpreadsheet(t *testing.T) {
	for _, row := range []struct {
		given [][]string
		want  string
	}{
		{[][]string{{"Имя", "a;b", "c,d"}}, "Имя;\"a;b\";c,d\r\n"},
		{[][]string{{"=1+1", "@SUM(A1)", "-2+3", "+A1", " =1"}}, "'=1+1;'@SUM(A1);'-2+3;'+A1;' =1\r\n"},
		{[][]string{{"-5", "-0.5", "-1 200,50 ₽", "+3%", "-", "a=b"}}, "-5;-0.5;-1 200,50 ₽;+3%;-;a=b\r\n"},
		{[][]string{{"+7 900 000-00-00", "+79000000000"}}, "'+7 900 000-00-00;'+79000000000\r\n"},
		{[][]string{{"a"}, nil, {"b\nc"}, nil}, "a\r\n\r\n\"b\r\nc\"\r\n\r\n"},
		{nil, ""},
	} {
		if got, err := WriteCSV(row.given, ';'); err != nil || string(got) != "\uFEFF"+row.want {
			t.Errorf("%q gives %q, %v", row.given, got, err)
		}
	}
}
