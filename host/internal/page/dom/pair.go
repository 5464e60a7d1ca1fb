package dom

import "context"

// Pair returns the elements of a target that names exactly two, in one document.
func (p *Page) Pair(ctx context.Context, target string) (first, second Element, ok bool) {
	found, err := p.search(ctx, target, false)
	if err != nil || found.count != 2 || len(found.matches) != 2 {
		return Element{}, Element{}, false
	}
	first, second = found.matches[0].Element, found.matches[1].Element
	return first, second, first.Doc == second.Doc
}
