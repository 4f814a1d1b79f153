module pqtrust

go 1.26
