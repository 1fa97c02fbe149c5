package contest

import (
	"math/rand/v2"
	"strings"
)

// The lists hold nothing about bodies, colours or origins, and no animal that
// serves as an insult in English or German.
var (
	adjectives = strings.Fields(`
		Able Agile Alert Amiable Ample Ardent Artful Astute Avid Balanced Blissful Bold Bouncy Brave Breezy Bright
		Brilliant Brisk Bubbly Buoyant Calm Candid Capable Careful Charming Cheerful Chipper Clever Cordial Cosmic
		Cosy Crafty Creative Crisp Curious Dancing Dapper Daring Dashing Dazzling Deft Devoted Diligent Dreamy Dynamic
		Eager Earnest Elated Electric Elegant Eloquent Epic Exact Fabled Faithful Fearless Festive Fleet Fluent Flying
		Focused Friendly Gallant Generous Genial Gentle Gifted Glad Gleaming Gleeful Glowing Graceful Grand Handy Happy
		Hardy Hearty Helpful Heroic Honest Hopeful Humming Inspired Intrepid Jaunty Jazzy Jolly Jovial Joyful Keen Kind
		Leaping Lively Logical Loyal Lucid Lucky Lunar Magic Mellow Merry Mighty Mindful Musical Neat Nifty Nimble Noble
		Patient Peaceful Playful Plucky Poetic Poised Polite Precise Prompt Quick Quiet Radiant Rapid Ready Regal Relaxed
		Resolute Roaming Robust Serene Sharp Shining Sincere Singing Skilful Smart Smiling Snappy Soaring Solar Sparkling
		Speedy Spirited Splendid Steady Stellar Sunny Swift Tidy Tireless Tranquil Trusty Upbeat Valiant Vivid Wise Witty Zesty`)
	animals = strings.Fields(`
		Albatross Alpaca Antelope Armadillo Avocet Axolotl Badger Bison Bobcat Bumblebee Butterfly Canary Capybara Caracal
		Cardinal Caribou Chamois Cheetah Chinchilla Chipmunk Cicada Cockatoo Condor Cormorant Crane Cricket Curlew Deer
		Dolphin Dormouse Dove Dragonfly Eagle Echidna Egret Elk Ermine Falcon Fennec Finch Firefly Flamingo Fox Gannet
		Gazelle Gecko Giraffe Goldcrest Goshawk Grebe Hamster Hare Harrier Hawk Hedgehog Heron Hoopoe Hornbill Ibex Ibis
		Iguana Impala Jaguar Jay Kangaroo Kestrel Kingfisher Kite Koala Koi Ladybird Lapwing Lark Leopard Linnet Lion Llama
		Lobster Lynx Macaw Magpie Manta Marlin Marmot Marten Meerkat Merlin Mongoose Moose Narwhal Nautilus Newt
		Nightingale Nuthatch Ocelot Octopus Okapi Orca Oriole Oryx Osprey Otter Owl Pangolin Parakeet Pelican Penguin
		Petrel Pika Platypus Plover Pony Puffin Puma Quail Quetzal Quokka Rabbit Reindeer Robin Salamander Salmon
		Sandpiper Seahorse Seal Serval Siskin Skylark Sparrow Squirrel Starfish Starling Stoat Stork Swan Tapir Tern
		Tiger Toucan Trout Turtle Wagtail Wallaby Warbler Waxwing Wolf Wombat Wren Yak`)
)

// Pseudonym draws a friendly name, given how many draws before it were taken
// already. After a few it adds a number, which grows with further collisions,
// so the names never run out.
func Pseudonym(collisions int) string {
	name := adjectives[rand.IntN(len(adjectives))] + " " + animals[rand.IntN(len(animals))]
	if collisions < 4 {
		return name
	}
	// Digits from 2 to 7 spell no number with a rude or hateful meaning.
	number := make([]byte, collisions/4)
	for i := range number {
		number[i] = "234567"[rand.IntN(6)]
	}
	return name + " " + string(number)
}
