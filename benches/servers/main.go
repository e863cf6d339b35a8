package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
)

type status struct {
	Healthy bool   `json:"healthy"`
	Service string `json:"service"`
	Version int    `json:"version"`
}

func main() {
	http.HandleFunc("/status", func(writer http.ResponseWriter, _ *http.Request) {
		writer.Header().Set("Content-Type", "application/json")
		json.NewEncoder(writer).Encode(status{true, "bench", 3})
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Listening on", listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(http.Serve(listener, nil))
}
