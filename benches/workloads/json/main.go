// Encoding records as JSON, parsing them back and reading their fields.
package main

import (
	"encoding/json"
	"fmt"
	"log"
)

type address struct {
	City  string `json:"city"`
	Floor int    `json:"floor"`
}

type user struct {
	ID      int      `json:"id"`
	Name    string   `json:"name"`
	Active  bool     `json:"active"`
	Score   float64  `json:"score"`
	Tags    []string `json:"tags"`
	Address address  `json:"address"`
}

func makeUser(id int) user {
	return user{
		ID:      id,
		Name:    fmt.Sprintf(`user "%d"`, id),
		Active:  id%3 == 0,
		Score:   float64(id%100) + 0.5,
		Tags:    []string{"staff", fmt.Sprint("team", id%10)},
		Address: address{"Zürich", id % 7},
	}
}

func main() {
	users := make([]user, 5000)
	for id := range users {
		users[id] = makeUser(id)
	}
	size, score, count := 0, 0.0, 0
	for range 10 {
		text, err := json.Marshal(users)
		if err != nil {
			log.Fatal(err)
		}
		size += len(text)
		users = nil
		if err := json.Unmarshal(text, &users); err != nil {
			log.Fatal(err)
		}
		for _, u := range users {
			if u.Active {
				score += u.Score
				count += u.Address.Floor + len(u.Tags)
			}
		}
	}
	fmt.Printf("%d %.1f %d\n", size, score, count)
}
