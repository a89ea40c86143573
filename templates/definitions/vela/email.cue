// Mail, which is sent from the machine that runs Keelson.

// Sends one message over SMTP. Its body is HTML.
#SendEmail: {
	#provider: "email"
	#do:       "send"
	$params: {
		from: {
			address:  string
			alias?:   string
			password: string
			host:     string
			port:     *587 | int
		}
		to: [...string]
		content: {subject: string, body: string}
		...
	}
	...
}
