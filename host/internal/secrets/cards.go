package secrets

import (
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/internal/lazy"
)

// cardShape is 16 digits of a payment system's range, whole or in fours.
var cardShape = lazy.Regexp(`\b(?:2[2-7]|4\d|5[1-5]|62)\d\d(?:[ -]?\d{4}){3}\b`)

// WithoutCards masks what is a card's number by its check digit, though no field has been seen to hold it.
func WithoutCards(text string) string {
	return cardShape().ReplaceAllStringFunc(text, func(number string) string {
		sum, doubled := 0, true
		for _, character := range number {
			if digit := int(character - '0'); digit >= 0 {
				if doubled {
					digit = digit*2%10 + digit/5
				}
				sum, doubled = sum+digit, !doubled
			}
		}
		if sum%10 == 0 {
			return sites.Mask
		}
		return number
	})
}
