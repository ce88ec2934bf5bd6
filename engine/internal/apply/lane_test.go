package apply

import "testing"

func TestRowsAreSharedEvenlyAmongTheImports(t *testing.T) {
	for _, c := range []struct{ rows, parallel, want int }{
		{0, 4, 500}, {1000, 4, 500}, {3000, 4, 750}, {4000, 4, 1000}, {4001, 4, 501}, {9000, 4, 750}, {1500, 1, 750},
	} {
		if got := UsualSizes.Batch(c.rows, c.parallel); got != c.want {
			t.Errorf("%d rows, %d at a time: batches of %d, want %d", c.rows, c.parallel, got, c.want)
		}
	}
}
