// Small helpers.

// Turns bytes into text.
#ConvertString: {
	$params: bt:   bytes
	$returns: str: "\($params.bt)"
	...
}

// Shows `data` as a line of progress.
#Log: {
	#provider: "util"
	#do:       "log"
	$params: {
		data?: _
		...
	}
	...
}
