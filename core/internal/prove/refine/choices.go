package refine

import (
	"time"

	"peephole/core/internal/prove/solve"
	"peephole/core/internal/prove/term"
)

// Where Before has an undef or freezes poison, it may choose any number, and so
// the one that suits After. That is "for all inputs there is a choice", which a
// SAT solver cannot be asked. Guessing the choice leaves a question that it can.

const (
	mostRounds = 16
	// mostPairsSteered bounds the search for the result that a choice bears on.
	mostPairsSteered = 256
)

// guesses returns likely ways for Before to choose.
func (g *goal) guesses(b *term.Builder) []map[*term.Term]*term.Term {
	zero, ones, mimic := map[*term.Term]*term.Term{}, map[*term.Term]*term.Term{}, map[*term.Term]*term.Term{}
	for i, choice := range g.ours {
		zero[choice], ones[choice] = b.Int(choice.Width, 0), b.Int(choice.Width, -1)
		if mimic[choice] = zero[choice]; i < len(g.theirs) && g.theirs[i].Width == choice.Width {
			mimic[choice] = g.theirs[i]
		}
	}
	all := []map[*term.Term]*term.Term{zero, mimic, ones}
	// The rest make up the difference between what Before gives for 0 and what After gives.
	steers := map[*term.Term]pair{}
	for i, atZero := range g.substituted(b, zero).pairs[:min(len(g.pairs), mostPairsSteered)] {
		for _, t := range term.Below(g.pairs[i].before.Bits) {
			if zero[t] != nil {
				steers[t] = atZero
			}
		}
	}
	for _, gap := range []func(have, want *term.Term) *term.Term{
		func(_, want *term.Term) *term.Term { return want },
		func(have, want *term.Term) *term.Term { return b.Binary(term.Sub, want, have) },
		func(have, want *term.Term) *term.Term { return b.Binary(term.Sub, have, want) },
		func(have, want *term.Term) *term.Term { return b.Binary(term.Xor, have, want) },
	} {
		guess := map[*term.Term]*term.Term{}
		for _, choice := range g.ours {
			guess[choice] = zero[choice]
			if p, found := steers[choice]; found {
				guess[choice] = b.Resize(gap(p.before.Bits, p.after.Bits), choice.Width, false)
			}
		}
		all = append(all, guess)
	}
	return all
}

// missedByEveryChoice takes an input on which all guesses so far fail, and looks
// for a choice that works there. If there is one, it is the next guess.
func (g *goal) missedByEveryChoice(b *term.Builder, always *term.Term, deadline time.Time) (solve.Answer, solve.Model) {
	failure := b.Or(g.failures(b)...)
	for range mostRounds {
		answer, model := solve.Any(b, deadline, always)
		if answer != solve.Sometimes {
			return answer, nil
		}
		fixed := map[*term.Term]*term.Term{}
		for _, t := range term.Below(failure) {
			if t.Op == term.Var {
				fixed[t] = b.Const(model.Of(t))
			} else if value, ok := model[t]; ok && t.Op == term.Apply {
				fixed[t] = b.Const(value)
			}
		}
		for _, choice := range g.ours {
			delete(fixed, choice)
		}
		answer, rescue := solve.Any(b, deadline, b.Not(b.Substitute(failure, fixed)))
		if answer == solve.Never {
			return solve.Sometimes, model
		} else if answer == solve.Unknown {
			break
		}
		guess := map[*term.Term]*term.Term{}
		for _, choice := range g.ours {
			guess[choice] = b.Const(rescue.Of(choice))
		}
		always = b.And(always, b.Substitute(failure, guess))
	}
	return solve.Unknown, nil
}
