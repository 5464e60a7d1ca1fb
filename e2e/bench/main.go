// Bench measures this product beside its peers, and prints the tables of docs/performance.md.
// Run it from the repository's root, with scripts/bench.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"yandex-browser-mcp/install"
)

const measureNames = "start,tools,navigate,snapshot,whole,memory,click,type,evaluate,screenshot,idle," +
	"pdf,jobs,comment,order,row,triage,records,growth,rows,tabs,clients,routine,routine-lines,routine-memory,sheet,compare"

// bench is one run's settings and findings.
type bench struct {
	products       []product
	pages          []page
	measures       []string
	sampleCount    int
	stock, verbose bool

	benchDir, scratch  string
	executable, binary string
	site               *site
	results            results
}

func main() {
	log.SetFlags(log.Ltime)
	b := &bench{results: results{samples: map[cell][]float64{}, texts: map[cell]string{}}}
	if err := b.configure(); err != nil {
		log.Fatal(err)
	}
	if err := b.runAll(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) configure() error {
	products := flag.String("product", "", "only these products: ours,playwright,devtools,agent-browser,cdp")
	pages := flag.String("page", "", "only these pages: form,dashboard,spec,table")
	measures := flag.String("measure", "", "only these measures: "+measureNames)
	flag.IntVar(&b.sampleCount, "samples", 0, "this many samples of everything")
	flag.BoolVar(&b.stock, "stock", false, "leave the peers' waits and extra output on, as they are by default")
	flag.BoolVar(&b.verbose, "v", false, "print every call and the start of its answer")
	flag.StringVar(&b.binary, "binary", "", "measure this binary instead of building one")
	flag.StringVar(&b.executable, "browser", os.Getenv("YBMCP_TEST_BROWSER"), "the browser's executable")
	flag.Parse()

	var errs [4]error
	b.products, errs[0] = choose(*products, allProducts(), func(p product) string { return p.name })
	b.pages, errs[1] = choose(*pages, allPages(), func(p page) string { return p.name })
	b.measures, errs[2] = choose(*measures, strings.Split(measureNames, ","), func(name string) string { return name })
	if *pages != "" && *measures == "" {
		b.measures = pageMeasures()
	}
	b.benchDir, errs[3] = filepath.Abs(filepath.Join("e2e", "bench"))
	if b.executable == "" {
		found := install.FindBrowsers()
		if len(found) == 0 {
			return errors.New("no Chromium-family browser was found: name one with -browser")
		}
		b.executable = found[0].Executable
	}
	return errors.Join(errs[:]...)
}

func choose[T any](list string, all []T, nameOf func(T) string) ([]T, error) {
	if list == "" {
		return all, nil
	}
	var chosen []T
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(all, func(item T) bool { return nameOf(item) == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is unknown: -help lists the names", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) wants(measures ...string) bool {
	return slices.ContainsFunc(measures, func(name string) bool { return slices.Contains(b.measures, name) })
}

func (b *bench) samples(usual int) int {
	if b.sampleCount > 0 {
		return b.sampleCount
	}
	return usual
}

func (b *bench) modules() string { return filepath.Join(b.benchDir, "node_modules") }

func (b *bench) runAll() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The path must be short: the browser and the peers put sockets in it.
	if b.scratch, err = os.MkdirTemp("/tmp", "bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if err := b.build(); err != nil {
		return err
	}
	if b.site, err = startSite(b.benchDir); err != nil {
		return err
	}
	defer b.site.Close()

	begun := time.Now()
	for _, p := range b.products {
		b.measureProduct(ctx, p)
	}
	if slices.ContainsFunc(b.products, func(p product) bool { return p.name == oursName }) {
		b.measureGrowth(ctx)
		b.measureRoutines(ctx)
	}
	if err := b.results.countTexts(b.benchDir); err != nil {
		return err
	}
	fmt.Print(b.results.comparison(b.products), b.results.growth())
	for _, note := range append(b.results.notes, b.circumstances(time.Since(begun))) {
		fmt.Println("-", note)
	}
	if b.results.failed {
		return errors.New("some measures failed")
	}
	return nil
}

func (b *bench) build() (err error) {
	if b.binary != "" {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	b.binary = filepath.Join(b.scratch, "yandex-browser-mcp")
	build := exec.Command("go", "build", "-trimpath", "-tags", "urfave_cli_no_docs", "-o", b.binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // As a release is built.
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the product: %w\n%s", err, output)
	}
	return nil
}

func (b *bench) circumstances(took time.Duration) string {
	version := func(program string) string {
		output, _ := exec.Command(program, "--version").Output()
		return regexp.MustCompile(`^\D*[\d.]+`).FindString(string(output))
	}
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		processor = string(model[1])
	}
	return fmt.Sprintf("%s, headless; Node.js %s; %s; %s, %d cores of %s. The run took %v.",
		version(b.executable), version("node"), runtime.Version(), runtime.GOOS, runtime.NumCPU(), processor, took.Round(time.Second))
}
