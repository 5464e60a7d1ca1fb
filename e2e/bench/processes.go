package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

type process struct{ pid, parent, residentKB int }

func (s *stage) processTable() (table []process) {
	output, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	s.check(err)
	for reader := bytes.NewReader(output); ; {
		var p process
		if _, err := fmt.Fscan(reader, &p.pid, &p.parent, &p.residentKB); err != nil {
			return table
		}
		table = append(table, p)
	}
}

func (s *stage) withDescendants(pids ...int) []int {
	table := s.processTable()
	for i := 0; i < len(pids); i++ {
		for _, p := range table {
			if p.parent == pids[i] && !slices.Contains(pids, p.pid) {
				pids = append(pids, p.pid)
			}
		}
	}
	return pids
}

func (s *stage) residentMB(pids ...int) (total float64) {
	for _, p := range s.processTable() {
		if slices.Contains(pids, p.pid) {
			total += float64(p.residentKB) / 1024
		}
	}
	return total
}

// processorTime is all that the processes' threads have run for. Only Linux tells it this finely.
func processorTime(pids []int) (total time.Duration, known bool) {
	for _, pid := range pids {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, thread := range threads {
			content, _ := os.ReadFile(thread)
			var ran time.Duration
			if _, err := fmt.Sscan(string(content), &ran); err == nil {
				total, known = total+ran, true
			}
		}
	}
	return total, known
}
