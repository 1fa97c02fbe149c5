package components

// germanStored translates sentences that only results from earlier versions hold.
var germanStored = map[string]string{
	"The run failed with exit status %s. Look at the output to see why your program stopped.":          "Der Lauf ist mit Exit-Status %s gescheitert. In der Ausgabe siehst du, warum dein Programm abgebrochen hat.",
	"The run needed more memory than the limit of %s. Keep less data at a time.":                       "Der Lauf brauchte mehr Speicher als das Limit von %s. Halte weniger Daten auf einmal.",
	"The run printed more than the limit of %s. Remove debugging output, or look for an endless loop.": "Der Lauf hat mehr als das Limit von %s ausgegeben. Entferne Debug-Ausgaben oder such nach einer Endlosschleife.",
}
