// Bodies that attract each other: reading and writing the float fields of structs.
package main

import (
	"fmt"
	"math"
)

const tick = 0.001

type body struct{ x, y, vx, vy, mass float64 }

func attract(a, b *body) {
	dx, dy := a.x-b.x, a.y-b.y
	squared := dx*dx + dy*dy + 1
	pull := tick / (squared * math.Sqrt(squared))
	a.vx -= dx * b.mass * pull
	a.vy -= dy * b.mass * pull
	b.vx += dx * a.mass * pull
	b.vy += dy * a.mass * pull
}

func advance(bodies []body) {
	for i := range bodies {
		for j := i + 1; j < len(bodies); j++ {
			attract(&bodies[i], &bodies[j])
		}
	}
	for i := range bodies {
		b := &bodies[i]
		b.x += tick * b.vx
		b.y += tick * b.vy
	}
}

func main() {
	bodies := make([]body, 40)
	for i := range bodies {
		bodies[i] = body{x: float64(i * 7 % 11), y: float64(i * 5 % 13), mass: 1 + float64(i)/40}
	}
	for range 8000 {
		advance(bodies)
	}
	energy := 0.0
	for _, b := range bodies {
		energy += 0.5 * b.mass * (b.vx*b.vx + b.vy*b.vy)
	}
	fmt.Printf("%.4f\n", energy)
}
