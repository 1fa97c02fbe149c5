package e2e

import (
	"net/http"
	"syscall"
	"testing"

	"flavium/app/e2e/rig"
)

func TestTheDemoMovesAndServesThisMachineAlone(t *testing.T) {
	command := rig.Command(t, "demo", "--listen", "127.0.0.1:0", "--job-cpus=-1")
	demo := rig.Launch(t, command)
	rig.Contains(t, demo.Greeting, "Confinement is", demo.URL+"/tour/", "/admin/sign-in?code=")
	demo.Stream("/tour/events").Until(`class="podium first"`)
	demo.Get("/tour/", "Host", "elsewhere.example").Is(http.StatusForbidden)
	demo.Get("/tour/", "Origin", "http://elsewhere.example").Is(http.StatusForbidden)
	demo.Get("/tour/", "Host", "localhost:8080").Is(http.StatusOK)
	rig.Contains(t, demo.Judge("divisor", "[ $1 = 46 ] && while :; do :; done; [ $1 = 51 ] && echo 5 || echo banana").Stdout,
		"✗ 46: took longer than a second", "✗ 51: 5 is not a divisor", "✗ 91: printed something other than one number")
	rig.Equal(t, "a visitor's own upload", demo.Judge("divisor", "echo 2").Verdict, "scored")
	rig.Must(t, demo.End(syscall.SIGINT))
}
