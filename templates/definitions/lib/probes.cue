// Checks and hooks that the kubelet runs against a container.
package probes

Port: int & >=1 & <=65535

Exec: {
	// +usage=Program and arguments, run without a shell; exit status 0 is success
	command: [...string]
}

HttpGet: {
	// +usage=Port to send the request to
	port: Port
	// +usage=Path to request
	path?: string
	// +usage=Host to connect to, in place of the pod's address
	host?: string
	// +usage=Whether to use TLS
	scheme?: "HTTP" | "HTTPS"
	// +usage=Headers to send
	httpHeaders?: [...{
		// +usage=Name of the header
		name: string
		// +usage=Value of the header
		value: string
	}]
}

TcpSocket: {
	// +usage=Port to connect to
	port: Port
	// +usage=Host to connect to, in place of the pod's address
	host?: string
}

Check: {
	// +usage=Check by running a command in the container
	exec?: Exec
	// +usage=Check by an HTTP GET request
	httpGet?: HttpGet
	// +usage=Check by opening a TCP connection
	tcpSocket?: TcpSocket
	// +usage=Seconds from the container's start to the first check
	initialDelaySeconds: *0 | int
	// +usage=Seconds between checks
	periodSeconds: *10 | int
	// +usage=Seconds after which a check has failed
	timeoutSeconds: *1 | int
	// +usage=Passes in a row that count as success after a failure
	successThreshold: *1 | int
	// +usage=Failures in a row that count as failure
	failureThreshold: *3 | int
}

#Probe: {
	Check
	httpGet?: path: string
}
