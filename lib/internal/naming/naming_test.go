package naming

import "testing"

func TestIsCondition(t *testing.T) {
	for name, want := range map[string]bool{
		"rpm": true, "RPMValue": true, "motorspeed": true, "oiltemp": true, "Temp1": true, "T (°C)": true,
		"load_class": true, "Workload": true, "hp": true, "电机转速": true,
		"attempt": false, "template": false, "download": false, "graphpoint": false, "accel_x": false, "": false,
	} {
		if IsCondition(name) != want {
			t.Errorf("IsCondition(%q) = %v", name, !want)
		}
	}
}
