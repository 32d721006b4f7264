package pipeline

import "slices"

// largestKept is the most instructions or operations in which to keep one's place.
// In a browser, a larger program needs the memory for its trace.
const largestKept = 30_000

// A shelf holds paused replays, the least recently used first. The zero shelf has no room.
type shelf struct {
	room    int
	replays []*replay
}

// KeepPlace makes the job go on from where it paused, until release is called.
func (j *Job) KeepPlace() (release func()) {
	if j.sizes[0].count <= largestKept {
		j.shelf.room = 2 // A step's figures and its values each start from the step before.
	}
	return func() {
		j.shelf.room = 0
		j.shelf.trim()
	}
}

// take returns the replay that is nearest to a step without being past it, or nil.
func (s *shelf) take(step int) (nearest *replay) {
	for _, r := range s.replays {
		if r.step() <= step && (nearest == nil || r.step() > nearest.step()) {
			nearest = r
		}
	}
	s.replays = slices.DeleteFunc(s.replays, func(r *replay) bool { return r == nearest })
	return nearest
}

func (s *shelf) put(r *replay) {
	s.replays = append(s.replays, r)
	s.trim()
}

func (s *shelf) trim() {
	for len(s.replays) > s.room {
		s.replays[0].stop()
		s.replays = slices.Delete(s.replays, 0, 1)
	}
}

// at lends out a replay that has reached a step. use may take it further, but must not change its program.
func (j *Job) at(step int, use func(*replay) error) (err error) {
	r := j.shelf.take(step)
	if r == nil {
		if r, err = j.newReplay(); err != nil {
			return err
		}
	}
	finish := r.stop
	defer func() { finish() }() // also after a panic
	if err = r.reach(step); err == nil {
		err = use(r)
	}
	if err == nil {
		finish = func() { j.shelf.put(r) }
	}
	return err
}
