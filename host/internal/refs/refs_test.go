package refs

import (
	"os"
	"sync"
	"testing"

	"yandex-browser-mcp/internal/home"
)

func take(t *testing.T, counter *Counter) int {
	t.Helper()
	number, err := counter.Next()
	if err != nil {
		t.Error(err)
	}
	return number
}

func TestRefsStartShortAndARestartedHostDoesNotRepeatThem(t *testing.T) {
	dir := home.Dir(t.TempDir())
	counter := NewCounter(dir)
	for want := 1; want <= 250; want++ {
		if got := take(t, counter); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
	if got := take(t, NewCounter(dir)); got != 601 {
		t.Errorf("after a restart got %d, want 601", got)
	}
	if leases, _ := os.ReadDir(dir.Refs()); len(leases) != 1 {
		t.Errorf("%d lease files are left", len(leases))
	}
}

func TestHostsRacingWithDifferentBlockSizesNeverShareANumber(t *testing.T) {
	dir := home.Dir(t.TempDir())
	var given sync.Map
	var hosts sync.WaitGroup
	for host := range 8 {
		hosts.Go(func() {
			for range 40 {
				counter := NewCounter(dir)
				counter.blockSize = 1 + host
				for range 30 {
					number := take(t, counter)
					if _, repeated := given.LoadOrStore(number, true); repeated {
						t.Errorf("%d was given twice", number)
						return
					}
				}
			}
		})
	}
	hosts.Wait()
}

func TestAnUnusableFolderIsAnError(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := os.WriteFile(dir.Refs(), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if number, err := NewCounter(dir).Next(); err == nil {
		t.Errorf("got %d", number)
	}
}
