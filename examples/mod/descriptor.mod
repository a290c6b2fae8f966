name = "The Last Lighthouse"
version = "1.0"
supported_version = "v4.*"
tags = {
	"Events"
}
