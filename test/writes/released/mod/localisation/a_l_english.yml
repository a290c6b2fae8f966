l_english:
 dock:0 "Quai"
