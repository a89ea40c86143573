import (
	"encoding/json"
	"keelson/steps"
	"vela/http"
)

request: {
	type:        "workflow-step"
	description: "Sends an HTTP request, and gives its answer as response."
}

template: {
	parameter: {
		// +usage=Address to call
		url: string
		// +usage=HTTP method
		method: *"GET" | "POST" | "PUT" | "PATCH" | "DELETE"
		// +usage=Sent as JSON
		body?: {...}
		// +usage=HTTP headers
		header: [string]: string
	}

	req: http.#HTTPDo & {
		$params: {
			method: parameter.method
			url:    parameter.url
			request: {
				header: parameter.header
				if parameter.body != _|_ {body: json.Marshal(parameter.body)}
			}
		}
	}

	check: steps.#Require & {
		$params: {
			holds:   req.$returns.statusCode < 400
			message: "The server answered the request with the status \(req.$returns.statusCode)."
		}
	}

	let BODY = req.$returns.body
	response: [if json.Valid(BODY) {json.Unmarshal(BODY)}, BODY][0]
}
