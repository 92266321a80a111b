// nbody STEPS: the Sun and four planets. The same operations in the same order as nbody.wy.
package main

import (
	"fmt"
	"math"
)

const (
	solarMass   = 4 * math.Pi * math.Pi
	daysPerYear = 365.24
	timeStep    = 0.01
)

type vec3 struct{ x, y, z float64 }

func (a vec3) plus(b vec3) vec3       { return vec3{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec3) minus(b vec3) vec3      { return vec3{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec3) times(k float64) vec3   { return vec3{a.x * k, a.y * k, a.z * k} }
func (a vec3) lengthSquared() float64 { return a.x*a.x + a.y*a.y + a.z*a.z }

type body struct {
	position, velocity vec3
	mass               float64
}

type system [5]body

func newBody(position, perDay vec3, suns float64) body {
	return body{position, perDay.times(daysPerYear), suns * solarMass}
}

func solarSystem() *system {
	bodies := &system{
		newBody(vec3{}, vec3{}, 1),
		newBody(
			vec3{4.84143144246472090, -1.16032004402742839, -1.03622044471123109e-1},
			vec3{1.66007664274403694e-3, 7.69901118419740425e-3, -6.90460016972063023e-5},
			9.54791938424326609e-4),
		newBody(
			vec3{8.34336671824457987, 4.12479856412430479, -4.03523417114321381e-1},
			vec3{-2.76742510726862411e-3, 4.99852801234917238e-3, 2.30417297573763929e-5},
			2.85885980666130812e-4),
		newBody(
			vec3{12.8943695621391310, -15.1111514016986312, -2.23307578892655734e-1},
			vec3{2.96460137564761618e-3, 2.37847173959480950e-3, -2.96589568540237556e-5},
			4.36624404335156298e-5),
		newBody(
			vec3{15.3796971148509165, -25.9193146099879641, 1.79258772950371181e-1},
			vec3{2.68067772490389322e-3, 1.62824170038242295e-3, -9.51592254519715870e-5},
			5.15138902046611451e-5),
	}
	var momentum vec3
	for _, each := range bodies {
		momentum = momentum.plus(each.velocity.times(each.mass))
	}
	bodies[0].velocity = momentum.times(-1 / solarMass)
	return bodies
}

func (bodies *system) energy() float64 {
	total := 0.0
	for i, a := range bodies {
		total += 0.5 * a.mass * a.velocity.lengthSquared()
		for _, b := range bodies[i+1:] {
			total -= a.mass * b.mass / math.Sqrt(a.position.minus(b.position).lengthSquared())
		}
	}
	return total
}

func (bodies *system) advance() {
	for i := range bodies {
		a := &bodies[i]
		for j := i + 1; j < len(bodies); j++ {
			b := &bodies[j]
			gap := a.position.minus(b.position)
			squared := gap.lengthSquared()
			pull := timeStep / (squared * math.Sqrt(squared))
			a.velocity = a.velocity.minus(gap.times(b.mass * pull))
			b.velocity = b.velocity.plus(gap.times(a.mass * pull))
		}
	}
	for i := range bodies {
		each := &bodies[i]
		each.position = each.position.plus(each.velocity.times(timeStep))
	}
}

func main() {
	bodies := solarSystem()
	fmt.Printf("%.9f\n", bodies.energy())
	for steps := intArgument(0); steps > 0; steps-- {
		bodies.advance()
	}
	fmt.Printf("%.9f\n", bodies.energy())
}
