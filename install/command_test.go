package install

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheCommandThatDoctorSuggestsRunsInAShell(t *testing.T) {
	for _, program := range []string{"$HOME/Мои файлы/it's/program", "/opt/all users/program"} {
		m := newMachine(t, "linux")
		m.self = m.write(program, "#!/bin/sh\necho ran $1\n")
		must(t, os.Chmod(m.self, 0o700))
		cure := m.doctor(t.Context(), m.dir, testVersion).FirstBroken.Cure
		shell := exec.Command("/bin/sh", "-c", strings.Split(cure, "`")[1])
		shell.Env = []string{"HOME=" + m.env["HOME"]}
		if output, err := shell.CombinedOutput(); err != nil || string(output) != "ran install\n" || strings.Contains(cure, "Иван") {
			t.Errorf("%s: %s, %v", cure, output, err)
		}
	}
}
