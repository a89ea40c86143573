// Requests, which are sent from the machine that runs Keelson.

// Returns `statusCode`, `body` and `header`. No status fails it.
#HTTPDo: {
	#provider: "http"
	#do:       "do"
	$params: {
		method: *"GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD"
		url:    string
		request?: {
			body?:    string
			timeout?: string
			header?: [string]: string
			...
		}
		...
	}
	...
}

#HTTPGet: #HTTPDo & {$params: {method: "GET", ...}, ...}
#HTTPPost: #HTTPDo & {$params: {method: "POST", ...}, ...}
#HTTPPut: #HTTPDo & {$params: {method: "PUT", ...}, ...}
#HTTPDelete: #HTTPDo & {$params: {method: "DELETE", ...}, ...}
