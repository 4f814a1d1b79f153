// Command rest asks ca-service for each issuer that its arguments name, with the client that oapi-codegen wrote.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"example/ca"
)

func authorize(_ context.Context, request *http.Request) error {
	request.Header.Set("Authorization", "Bearer "+os.Getenv("PQTRUST_TOKEN"))
	return nil
}

func main() {
	client, err := ca.NewClientWithResponses(os.Getenv("PQTRUST_CA_URL"), ca.WithRequestEditorFn(authorize))
	if err != nil {
		log.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()

	for _, name := range os.Args[1:] {
		answer, err := client.GetIssuerWithResponse(ctx, name)
		if err != nil {
			log.Fatal(err)
		}
		if issuer := answer.JSON200; issuer != nil {
			fmt.Println(issuer.Name, "signs with", issuer.Certificate.Algorithm)
		} else if problem := answer.ApplicationproblemJSONDefault; problem != nil {
			fmt.Println(name, "is refused:", problem.Code)
		} else {
			log.Fatal(answer.Status())
		}
	}
}
