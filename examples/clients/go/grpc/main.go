// Command grpc asks ca-service for each issuer that its arguments name, with the stubs that protoc wrote.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	cav1 "pqtrust/ca/v1"
)

func main() {
	// A dev stack listens on loopback without TLS. Anywhere else, give credentials.NewTLS.
	conn, err := grpc.NewClient(os.Getenv("PQTRUST_CA_GRPC"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	issuers := cav1.NewIssuerServiceClient(conn)

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+os.Getenv("PQTRUST_TOKEN"))

	for _, name := range os.Args[1:] {
		var trailer metadata.MD
		issuer, err := issuers.GetIssuer(ctx, &cav1.GetIssuerRequest{Name: name}, grpc.Trailer(&trailer))
		if code := trailer.Get("pqtrust-problem-code"); len(code) > 0 {
			fmt.Println(name, "is refused:", code[0])
		} else if err != nil {
			log.Fatal(err)
		} else {
			fmt.Println(issuer.GetName(), "signs with", issuer.GetCertificate().GetAlgorithm())
		}
	}
}
