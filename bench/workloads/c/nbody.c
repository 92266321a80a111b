// nbody STEPS: the Sun and four planets. The same operations in the same order as nbody.wy.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.141592653589793
#define SOLAR_MASS (4.0 * PI * PI)
#define DAYS_PER_YEAR 365.24
#define TIME_STEP 0.01

enum { BODIES = 5 };

typedef struct {
  double x, y, z;
} Vec3;
typedef struct {
  Vec3 position, velocity;
  double mass;
} Body;

static Vec3 plus(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec3 minus(Vec3 a, Vec3 b) { return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec3 times(Vec3 a, double k) { return (Vec3){a.x * k, a.y * k, a.z * k}; }
static double length_squared(Vec3 a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

// Velocities per day and masses in Suns, until main rescales them.
static Body bodies[BODIES] = {
    {{0, 0, 0}, {0, 0, 0}, 1},
    {{4.84143144246472090e+00, -1.16032004402742839e+00, -1.03622044471123109e-01},
     {1.66007664274403694e-03, 7.69901118419740425e-03, -6.90460016972063023e-05},
     9.54791938424326609e-04},
    {{8.34336671824457987e+00, 4.12479856412430479e+00, -4.03523417114321381e-01},
     {-2.76742510726862411e-03, 4.99852801234917238e-03, 2.30417297573763929e-05},
     2.85885980666130812e-04},
    {{1.28943695621391310e+01, -1.51111514016986312e+01, -2.23307578892655734e-01},
     {2.96460137564761618e-03, 2.37847173959480950e-03, -2.96589568540237556e-05},
     4.36624404335156298e-05},
    {{1.53796971148509165e+01, -2.59193146099879641e+01, 1.79258772950371181e-01},
     {2.68067772490389322e-03, 1.62824170038242295e-03, -9.51592254519715870e-05},
     5.15138902046611451e-05},
};

static double energy(void) {
  double total = 0;
  for (int i = 0; i < BODIES; i++) {
    total += 0.5 * bodies[i].mass * length_squared(bodies[i].velocity);
    for (int j = i + 1; j < BODIES; j++) {
      double distance = sqrt(length_squared(minus(bodies[i].position, bodies[j].position)));
      total -= bodies[i].mass * bodies[j].mass / distance;
    }
  }
  return total;
}

static void advance(void) {
  for (int i = 0; i < BODIES; i++)
    for (int j = i + 1; j < BODIES; j++) {
      Body *a = &bodies[i], *b = &bodies[j];
      Vec3 gap = minus(a->position, b->position);
      double squared = length_squared(gap), pull = TIME_STEP / (squared * sqrt(squared));
      a->velocity = minus(a->velocity, times(gap, b->mass * pull));
      b->velocity = plus(b->velocity, times(gap, a->mass * pull));
    }
  for (int i = 0; i < BODIES; i++)
    bodies[i].position = plus(bodies[i].position, times(bodies[i].velocity, TIME_STEP));
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Vec3 momentum = {0, 0, 0};
  for (int i = 0; i < BODIES; i++) {
    bodies[i].velocity = times(bodies[i].velocity, DAYS_PER_YEAR);
    bodies[i].mass *= SOLAR_MASS;
    momentum = plus(momentum, times(bodies[i].velocity, bodies[i].mass));
  }
  bodies[0].velocity = times(momentum, -1.0 / SOLAR_MASS);
  printf("%.9f\n", energy());
  for (long steps = atol(argv[1]); steps > 0; steps--) advance();
  printf("%.9f\n", energy());
}
