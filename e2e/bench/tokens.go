package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// countTokens runs once, after all timing, because the tokenizer would compete for the processor.
func countTokens(dir string, texts []string) ([]float64, error) {
	var lines bytes.Buffer
	for _, text := range texts {
		if err := json.NewEncoder(&lines).Encode(text); err != nil {
			return nil, err
		}
	}
	tokenizer := exec.Command("node", filepath.Join(dir, "tokens.js"))
	tokenizer.Stdin, tokenizer.Stderr = &lines, os.Stderr
	output, err := tokenizer.Output()
	if err != nil {
		return nil, fmt.Errorf("counting tokens: %w", err)
	}
	counts, reader := make([]float64, len(texts)), bytes.NewReader(output)
	for i := range counts {
		if _, err := fmt.Fscan(reader, &counts[i]); err != nil {
			return nil, fmt.Errorf("reading token counts: %w", err)
		}
	}
	return counts, nil
}
